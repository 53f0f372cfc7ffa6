# LocalStack for `make dev-aws`. It holds only the stores: the functions run under `cargo lambda watch`.
name: gridwright-localstack

services:
  localstack:
    image: localstack/localstack:4.14.0
    ports: ["127.0.0.1:${LOCALSTACK_PORT:-4566}:4566"]
    environment:
      SERVICES: dynamodb,s3,secretsmanager,cloudformation
      DISABLE_EVENTS: "1"
      SKIP_SSL_CERT_DOWNLOAD: "1"
      # Check presigned URLs as S3 does.
      S3_SKIP_SIGNATURE_VALIDATION: "0"
