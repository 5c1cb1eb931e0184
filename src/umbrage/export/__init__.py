"""From a trained network to the files of a model folder. Needs the `train` extra."""
