"""Lists all that masking replaces in the public sets, to be read for false hits, and times it."""

import json
import sys
import time
from pathlib import Path

from xval.checkers.masking import Masker
from xval.core.limits import SOURCE_CHARACTERS


def main(data: Path) -> None:
    lines = [line for path in sorted(data.glob("*.jsonl")) for line in path.read_bytes().splitlines()]
    sources = list(dict.fromkeys(json.loads(line)["source"] for line in lines))
    hits = 0
    for source in sources:
        masked = Masker().mask(source)
        for (start, end), place in zip(masked.values, masked.placeholders, strict=True):
            hits += 1
            print(
                masked.text[slice(*place)], repr(source[max(0, start - 25) : start]), repr(source[start:end])
            )
    text = "\n".join(sources)
    print(f"{hits} replacements in {len(sources)} sources, {len(text):,} characters")

    text = (text * (SOURCE_CHARACTERS // len(text) + 1))[:SOURCE_CHARACTERS]
    for terms in ([], ["Ann Lee", "김철수"]):
        began = time.process_time()
        Masker(terms).mask(text)
        print(f"{len(text):,} characters, {len(terms)} terms: {time.process_time() - began:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
