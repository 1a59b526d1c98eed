"""Ask an OpenAI-compatible server, with leave, within a budget, and never twice."""
