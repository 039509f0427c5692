FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv && uv venv /opt/pers
WORKDIR /source
# The dependencies first, so that a change of code does not fetch them again.
COPY pyproject.toml constraints.txt ./
RUN uv pip install --python /opt/pers --no-cache --compile-bytecode --torch-backend cpu \
    --constraints constraints.txt --requirements pyproject.toml
COPY . .
RUN uv pip install --python /opt/pers --no-cache --compile-bytecode --no-deps .

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 pers && install --directory --owner pers --mode 700 /var/lib/pers /var/cache/pers
COPY --from=build /opt/pers /opt/pers
ENV PATH=/opt/pers/bin:$PATH PERS_HOME=/var/lib/pers PERS_CACHE=/var/cache/pers
USER 10001
WORKDIR /home/pers
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["pers"]
CMD ["serve", "--host", "0.0.0.0"]
