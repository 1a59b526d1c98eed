"""The labelling page's server. It saves answers itself, and leaves the learning to a worker."""
