"""The font paper's model and its unpaired training (Xiao, Zhang, Huang and Wu, arXiv:2004.03338)."""
