CENTS_A_DAY = 20


def fine(due, today):
    return max((today - due).days, 0) * CENTS_A_DAY
