import sys

from workshop_utils.course.cli import main

if __name__ == "__main__":
    sys.exit(main())
