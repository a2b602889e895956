"""Latin letters: borrowing them from the bundled faces, composing more from them, and spacing them."""
