FROM python:3.14-slim AS build
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/kildesok && /opt/kildesok/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
RUN /opt/kildesok/bin/pip install --no-cache-dir --no-deps .

FROM python:3.14-slim
COPY --from=build /opt/kildesok /opt/kildesok
ENV PATH=/opt/kildesok/bin:$PATH KILDESOK_HOME=/var/lib/kildesok KILDESOK_CACHE=/var/cache/kildesok
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home kildesok \
    && install -d -o kildesok -g kildesok -m 700 "$KILDESOK_CACHE" "$KILDESOK_HOME" \
        "$KILDESOK_HOME/scans" "$KILDESOK_HOME/uploads" "$KILDESOK_HOME/unpacked"
USER kildesok
WORKDIR /home/kildesok
EXPOSE 8000
ENTRYPOINT ["kildesok"]
CMD ["serve", "--host", "0.0.0.0"]
