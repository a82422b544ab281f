"""One file per kind of model, all behind `base.Learner`."""
