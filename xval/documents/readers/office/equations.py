"""Office's equations, on one line."""

from typing import Any

from xval.documents.readers.office.package import tag_of

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def equation_text(element: Any) -> str:
    """Its parts are kept apart, or ½ would read as 12."""
    tag = tag_of(element)
    if tag == "t":
        return str(element.text or "")
    parts = [text for text in map(equation_text, element) if text]
    text = {"d": ", ", "mr": ", ", "m": "; ", "eqArr": "; ", "oMathPara": "; "}.get(tag, "").join(parts)
    if not text:
        return ""
    grouped = text if text.isalnum() else f"({text})"
    match tag:
        case "num":
            return grouped
        case "den":
            return f"/{grouped}"
        case "sup":
            return f"^{grouped}"
        case "sub":
            return f"_{grouped}"
        case "deg":
            return f"[{text}]"
        case "rad":
            return f"√{grouped}"
        case "d" | "m":
            return f"({text})"
        case "f" | "sSup" | "sSub":  # a digit beside it must not join it: 1½ is not 11/2
            return f" {text} "
        case "nary":
            sign = element.find(f"{MATH}naryPr/{MATH}chr")
            return f"{'∫' if sign is None else sign.get(f'{MATH}val', '')}{text}"
    return text.strip() if tag == "oMath" else text
