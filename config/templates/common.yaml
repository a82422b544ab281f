    recipe: default        # or published; any part of a recipe can be overridden here:
    # models: {xgboost: {trees: 300}}   # adds a model, or changes one that the recipe has
    # blend: grid                       # mean, grid or rank
    # variants: {only ridge: {use: [ridge]}}    # compared with the recipe in variants.csv
results: results
