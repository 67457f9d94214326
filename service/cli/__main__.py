"""`python -m service.cli`, for where the `tablelog` program is not on the path."""

from service.cli import main

if __name__ == "__main__":
    main(prog_name="tablelog")
