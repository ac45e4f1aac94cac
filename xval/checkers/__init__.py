"""The contract, the providers, and all that happens between a question and a valid answer."""
