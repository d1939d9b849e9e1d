"""What the manifests of chess's variants share. They have no book and no endgame tables, since
chess's would mislead them."""

from uci_engine.kit import Manifest, Option, WithOptions

_HERE = "uci_engine.games.chess.variants"


def variant_manifest(
    kind: str,
    place: int,
    uci_variant: str = "",
    encoding: str = "eval.games.chess.encoding:ChessEncoding",
) -> Manifest:
    """`kind` is the class of its rules, and in lower case its name."""
    name = kind.lower()
    return Manifest(
        f"movegen.games.chess.variants.{name}:{kind}",
        f"eval.games.chess.variants.{name}:{kind}Knowledge",
        hints="eval.games.chess.variants.hints:VariantHints",
        encoding=encoding,
        features=f"eval.games.chess.variants.{name}:{kind}Features",
        notation=f"{_HERE}.notation:VariantNotation",
        conventions=f"{_HERE}.conventions:VariantConventions",
        coaching=f"{_HERE}.coaching:{kind}Coaching",
        configure=WithOptions(
            f"{_HERE}.configure:configure", Option("UCI_Chess960", "check", False)
        ),
        protocol="uci",
        uci_variant=uci_variant or name,
        family="chess",
        place=place,
    )
