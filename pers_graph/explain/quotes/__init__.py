"""Chooses the sentences that prove claims: whose words may be quoted, which words, and a model's last check."""
