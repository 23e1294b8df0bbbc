"""`python -m whywrong`, which `accelerate launch -m whywrong` runs too."""

from whywrong.cli import main

main()
