from contextlib import contextmanager

from sqlalchemy import select

""""""


@contextmanager
def started(part):
    part.start()
    try:
        yield part
    finally:
        part.stop()


def rows(tablelog, table):
    with tablelog.database.reading() as connection:
        return connection.execute(select(table).order_by(*table.primary_key)).all()
