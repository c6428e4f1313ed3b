FROM python:3.14-slim AS base
# LightGBM needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/anchorwatch/bin:$PATH PYTHONUNBUFFERED=1

FROM base AS build
ENV PIP_NO_CACHE_DIR=1
RUN apt-get update && apt-get install -y --no-install-recommends build-essential
RUN python -m venv /opt/anchorwatch && pip install --no-deps --index-url https://download.pytorch.org/whl/cpu torch
COPY . /source
RUN pip install /source && anchorwatch models /opt/models

FROM base
RUN useradd --uid 10001 anchorwatch && install -d -o anchorwatch /data
COPY --from=build /opt/anchorwatch /opt/anchorwatch
COPY --from=build /opt/models /opt/models
ENV ANCHORWATCH_DATA_DIR=/data ANCHORWATCH_MODELS_DIR=/opt/models
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["anchorwatch"]
CMD ["serve", "--bind", "0.0.0.0:8000"]
