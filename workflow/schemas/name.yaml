# A name that becomes part of a path.
type: string
pattern: ^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$
