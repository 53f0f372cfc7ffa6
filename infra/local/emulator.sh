#!/usr/bin/env bash
# Runs an AWS emulator on loopback, without Docker: emulator.sh ministack|localstack PORT STATE_FOLDER
# Without Docker, LocalStack has S3 but no DynamoDB. With AUTH=true ministack enforces IAM, and with USE_SSL=1 it serves HTTPS.
set -euo pipefail
name=$1 port=$2 state=$3
home="${GRIDWRIGHT_CACHE:-$HOME/.cache/gridwright}/aws"
[ -f "$home/$name/installed" ] || { echo "$name is not installed: run infra/setup/aws.sh" >&2 && exit 1; }

# ministack hands its environment to the functions that it runs.
unset AWS_PROFILE AWS_SESSION_TOKEN
export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_EC2_METADATA_DISABLED=true
export AWS_ENDPOINT_URL="http${USE_SSL:+s}://127.0.0.1:$port" TMPDIR="$state"

if [ "$name" = ministack ]; then
  export GATEWAY_PORT=$port BIND_HOST=127.0.0.1 SFTP_ENABLED=0 IOT_MTLS_ENABLED=0
  exec "$home/bin/ministack"
fi
export GATEWAY_LISTEN="127.0.0.1:$port" FILESYSTEM_ROOT="$state" SERVICES=s3
export DISABLE_EVENTS=1 SKIP_SSL_CERT_DOWNLOAD=1 DNS_ADDRESS=0 S3_SKIP_SIGNATURE_VALIDATION=0
exec "$home/localstack/bin/python" -m localstack.runtime.main
