"""Tables and figures of methods that tune themselves and are tested once."""
