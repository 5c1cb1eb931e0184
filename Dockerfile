FROM python:3.11-slim AS build
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN python -m venv /opt/umbrage && /opt/umbrage/bin/pip install --no-cache-dir "/source[serve]"

FROM python:3.11-slim
COPY --from=build /opt/umbrage /opt/umbrage
RUN useradd --uid 10001 umbrage && install -d -o umbrage -m 700 /data
ENV PATH=/opt/umbrage/bin:$PATH
USER 10001
# The database is /data/umbrage.db.
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
# It refuses to start without UMBRAGE_API_KEY.
ENTRYPOINT ["umbrage", "serve", "--host", "0.0.0.0"]
