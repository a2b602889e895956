"""The paper's generator under an unpaired training that does transfer style."""
