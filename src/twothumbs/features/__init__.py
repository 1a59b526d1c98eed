"""Representations of documents: n-gram counts and doc2vec vectors."""
