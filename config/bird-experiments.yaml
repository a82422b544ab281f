# The experiments of the bird-radar write-up, with fewer trees and one seed. Give this after a config
# that has a task called `birds`:
#   skyfold run --configfile birds.yaml --configfile config/bird-experiments.yaml
tasks:
  birds:
    recipe: published
    every_model: {trees: 60, rate: 0.15, seeds: [0], bins: 63}
    finer_folds: 5
    variants:
      LightGBM, one stage:
        <<: &plain {calibration: none, blend: mean}
        two_stage: null
        use: [lightgbm]
      LightGBM and CatBoost, one stage: {<<: *plain, two_stage: null, use: [lightgbm, catboost]}
      LightGBM and CatBoost, two stages: {<<: *plain, use: [lightgbm, catboost]}
      three boosters, mean: *plain
      calibrated, mean: {blend: mean}
      calibrated, grid weights: {blend: grid}
      no resampling:
        models: {lightgbm: &none {resample: none}, xgboost: *none}
      SMOTENC:
        models: {lightgbm: &smotenc {resample: smotenc}, xgboost: *smotenc}
      BorderlineSMOTE:
        models: {lightgbm: &borderline {resample: borderline}, xgboost: *borderline}
      threshold 0.5: {two_stage: {threshold: 0.5}}
      threshold 0.7: {two_stage: {threshold: 0.7}}
      threshold 0.85: {two_stage: {threshold: 0.85}}
      no calendar or weather: {features: [columns]}
