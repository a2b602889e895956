"""An ordinary page of Chinese writing in, characters with what the recogniser makes of them out."""
