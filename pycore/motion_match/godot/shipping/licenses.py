"""The notices of what is in a runtime and comes with none.

An export adds Godot.txt beside them, which has the text of each standard licence that they name.
"""

import re

from motion_match.base.bundled import bundled
from motion_match.godot.shipping.trees import Tree, contents

_MIT, _BSD_2, _BSD_3 = "Expat", "BSD-2-clause", "BSD-3-clause"
# Each with its licence, by Godot's name for it, and its holders.
_LINKED = {
    "BLAKE2": ("CC0-1.0", "2012 Samuel Neves"),
    "bzip2": ("https://spdx.org/licenses/bzip2-1.0.6", "1996-2019 Julian R Seward"),
    "cfuhash": (_BSD_3, "2005 Don Owens"),
    "dtoa": ("https://spdx.org/licenses/dtoa", "1991, 2000, 2001 Lucent Technologies"),
    "Expat": (_MIT, "1998-2000 Thai Open Source Software Center Ltd and Clark Cooper", "Expat maintainers"),
    "getaddrinfo": (_BSD_3, "1995-1998 WIDE Project"),
    "Global Unbounded Sequences": (_BSD_2, "2019, 2020 Jeffrey Roberson"),
    "HACL*": (
        f"{_MIT} and Apache-2.0",
        "2016-2022 INRIA, CMU and Microsoft Corporation",
        "HACL* Contributors",
    ),
    "kqueue": (_BSD_2, "2000 Doug White, 2006 James Knight, 2007 Christian Heimes"),
    "libedit": (_BSD_3, "1992, 1993 The Regents of the University of California"),
    "libffi": (_MIT, "1996-2019 Anthony Green, Red Hat, Inc and others"),
    "libuuid": (_BSD_3, "1996, 1997 Theodore Ts'o"),
    "Mersenne Twister": (_BSD_3, "1997-2002 Makoto Matsumoto and Takuji Nishimura"),
    "Microsoft Visual C++ runtime": ("Microsoft's terms for distributable code", "Microsoft Corporation"),
    "mimalloc": (_MIT, "2018-2021 Microsoft Corporation, Daan Leijen"),
    "mpdecimal": (_BSD_2, "2008-2020 Stefan Krah"),
    "ncurses": ("X11", "2018-2021 Thomas E. Dickey", "1998-2018 Free Software Foundation, Inc."),
    "OpenSSL": ("Apache-2.0", "The OpenSSL Project Authors", "1995-1998 Eric A. Young, Tim J. Hudson"),
    "SipHash": (_MIT, "2013 Marek Majkowski"),
    "SQLite": ("public domain",),
    "Unicode Character Database": ("Unicode", "Unicode, Inc."),
    "uvloop": (_MIT, "2015-2021 MagicStack Inc."),
    "XZ Utils": ("https://spdx.org/licenses/0BSD", "The XZ Utils authors and contributors"),
    "zlib": ("Zlib", "Jean-loup Gailly and Mark Adler"),
    "Zstandard": (_BSD_3, "Meta Platforms, Inc. and affiliates", "2020 Ma Lin and contributors"),
}
_PREFACE = """\
Python's library and modules hold some or all of this software, depending on how they were built.
A licence with no address is printed, under the same name, in the Godot.txt of an exported game.
"""
_COMMENT = re.compile(rb"^#.*\n(?:#.*\n|\r?\n)*", re.MULTILINE)
_TERMS = re.compile(rb"(?i)permission (?:to use|is hereby)|redistribution and use|licensed under")


def notices(stdlib: Tree) -> Tree:
    lines = [_PREFACE]
    for name, (terms, *holders) in _LINKED.items():
        lines += [name, *(f"  Copyright {holder}" for holder in holders), f"  License: {terms}"]
    return {
        "Motion Match.txt": bundled("LICENSE"),
        "Software in Python.txt": "".join(f"{line}\n" for line in lines).encode(),
        "Modules of Python.txt": _in_comments(stdlib),
    }


def _in_comments(stdlib: Tree) -> bytes:
    """Bytecode has no comments."""
    return b"".join(
        f"==== {name} ====\n\n".encode() + comment
        for name in sorted(stdlib)
        if name.endswith(".py")
        for comment in _COMMENT.findall(contents(stdlib[name]))
        if _TERMS.search(comment)
    )
