"""The QR code by which a page of chosen characters tells the reader what its cells are for."""

import base64

import cv2
import numpy as np

from fontgan_tf.scans.pictures import UnusableError

# In Base32, since QR codes have a compact mode for capitals and digits, and leave other text's encoding to a guess.
_ENCODING, _PAD = "utf-16-be", "="


def modules(characters: str) -> np.ndarray:
    """The code as a square array, True where it is black, without a margin."""
    settings = cv2.QRCodeEncoder.Params()
    settings.correction_level = cv2.QRCODE_ENCODER_CORRECT_LEVEL_M
    text = base64.b32encode(characters.encode(_ENCODING)).decode().rstrip(_PAD)
    black = cv2.QRCodeEncoder.create(settings).encode(text) == 0
    left, top, width, height = cv2.boundingRect(black.astype(np.uint8))
    return black[top : top + height, left : left + width]


def read_characters(darkness: np.ndarray) -> str:
    """The characters of the code in a level picture."""
    text = cv2.QRCodeDetectorAruco().detectAndDecode(255 - darkness)[0]
    try:
        characters = base64.b32decode(text + _PAD * (-len(text) % 8)).decode(_ENCODING)
    except ValueError:
        characters = ""
    if not characters:
        raise UnusableError("the QR code that lists this page's characters cannot be read; keep it flat and unmarked")
    return characters
