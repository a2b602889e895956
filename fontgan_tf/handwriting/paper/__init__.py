"""The model of Zhao (2024), with its holes filled from Handwriting Transformers (Bhunia et al., 2021)."""
