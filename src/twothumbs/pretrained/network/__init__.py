"""All that needs torch and transformers, which take seconds to import."""
