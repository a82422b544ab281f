"""The input layouts, one module each, behind `base.Layout`."""
