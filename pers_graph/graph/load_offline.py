def try_import(*_: object) -> bool:
    return False
