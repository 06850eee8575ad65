"""CoNLL-U in a short notation, for tests."""


def conllu(*blocks):
    """A block is a comment or a sentence of `form/tag/head/relation/misc` words; fields may be empty."""
    lines = []
    for block in blocks:
        if block.startswith("#"):
            lines.append(block)
            continue
        for number, word in enumerate(block.split(), 1):
            form, tag, head, relation, misc = (field or "_" for field in f"{word}////".split("/")[:5])
            lines.append(f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{misc}")
        lines.append("")
    return "\n".join(lines) + "\n"
