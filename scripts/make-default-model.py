#!/usr/bin/env python3
"""Write webfunc/data/models/default.model, trained on every labelled page of the corpus as the browser shows it.

Rendering takes about twenty minutes on two cores, and fitting about two. The same snapshots give the same file.
"""

import argparse
from pathlib import Path

from webfunc.cli.train import train
from webfunc.models.store import SHIPPED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--cache", type=Path, help="the folder of rendered snapshots; missing ones are made")
    arguments = parser.parse_args()
    train(
        arguments.corpus / "labels.csv",
        SHIPPED / "default.model",
        "default",
        cache=arguments.cache,
        pages=1,
        replay=str(arguments.corpus / "archives"),
    )


if __name__ == "__main__":
    main()
