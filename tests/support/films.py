"""A generated video in which each frame shows its own number, and a tiny photo."""

import hashlib
import io

import av
import segno

RATE, BITS, CELL = 30, 10, 32


def film(seconds):
    """The number is drawn as a row of black and white cells, with the lowest bit first."""
    with av.open(data := io.BytesIO(), "w", format="webm") as container:
        stream = container.add_stream("libvpx", RATE, options={"deadline": "realtime"})
        stream.width, stream.height = BITS * CELL, 4 * CELL
        for number in range(seconds * RATE):
            row = b"".join(bytes([255 * (number >> bit & 1)]) * 3 * CELL for bit in range(BITS))
            frame = av.VideoFrame(stream.width, stream.height, "rgb24")
            frame.planes[0].update(row * stream.height)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return data.getvalue()


def frame_on_show(page):
    return page.evaluate(
        """([bits, cell]) => {
          const pen = document.createElement("canvas").getContext("2d");
          pen.canvas.width = bits * cell;
          pen.drawImage(document.querySelector("#viewer video"), 0, 0);
          const lit = (bit) => pen.getImageData((bit + 0.5) * cell, cell, 1, 1).data[0] > 127;
          return [...Array(bits).keys()].reduce((sum, bit) => sum + (lit(bit) << bit), 0);
        }""",
        [BITS, CELL],
    )


def photo(of="the table"):
    segno.make(of).save(data := io.BytesIO(), kind="png")
    return data.getvalue()


FILM = film(1)

HASH = hashlib.sha256(FILM).hexdigest()


def send(client, match, data, offset=0, size=None, key="one", **query):
    query |= {"size": size or len(data), "offset": offset}
    return client.call("PUT", f"{match}/uploads/{key}", data=data, query_string=query)
