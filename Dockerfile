# Untested: no container engine was available where this was written.
FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --system --uid 10001 tablelog \
    && install -d -o tablelog -m 700 /data
USER tablelog
ENV TABLELOG_DATA=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["tablelog"]
CMD ["serve", "--host", "0.0.0.0"]
