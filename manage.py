#!/usr/bin/env python3
"""`cq-server`, from a clone."""

from cq_site.manage import main

if __name__ == "__main__":
    main()
