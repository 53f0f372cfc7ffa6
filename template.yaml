AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: gridwright gives AI agents real browsers over MCP and HTTP.

Parameters:
  GridUrl:
    Description: The Selenium Grid, with its basic-auth credentials if it has any. It is stored in Secrets Manager.
    Type: String
    NoEcho: true
    AllowedPattern: 'https?://[^\s"\\]+'
    ConstraintDescription: must be an http or https URL, with special characters in its password percent-encoded
  Architecture:
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
  SubnetIds:
    Description: Private subnets from which the functions reach the Grid, separated by commas. Empty for no VPC.
    Type: String
    Default: ""
  SecurityGroupIds:
    Description: The functions' security groups, separated by commas. Needed with SubnetIds.
    Type: String
    Default: ""
  DomainName:
    Description: A custom domain for the API. OAuth discovery needs one.
    Type: String
    Default: ""
    AllowedPattern: "[a-z0-9.-]*"
  CertificateArn:
    Description: An ACM certificate for DomainName, in the stack's region.
    Type: String
    Default: ""
  HostedZoneId:
    Description: A Route 53 zone in which to create DomainName's record. Empty to manage DNS elsewhere.
    Type: String
    Default: ""
  MemorySize:
    Description: Megabytes for each function but the monitor. Lambda's CPU share grows with it.
    Type: Number
    Default: 512
    MinValue: 128
  RequestsPerSecond:
    Type: Number
    Default: 500
  RequestBurst:
    Type: Number
    Default: 1000
  FileRetentionDays:
    Description: How long screenshots, downloads and recordings last unless they are kept.
    Type: Number
    Default: 7
    AllowedValues: [1, 3, 7, 14, 30, 90]
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365, 731]
  AlarmTopicArn:
    Description: An SNS topic for the alarms. Empty to show them in CloudWatch only.
    Type: String
    Default: ""

Rules:
  VpcHasSecurityGroups:
    RuleCondition: !Not [!Equals [!Ref SubnetIds, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref SecurityGroupIds, ""]]
        AssertDescription: SubnetIds needs SecurityGroupIds
  DomainHasCertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: DomainName needs CertificateArn

Mappings:
  # The bucket's lifecycle rule counts days, and FILES_TTL seconds.
  Days:
    "1": {Seconds: "86400"}
    "3": {Seconds: "259200"}
    "7": {Seconds: "604800"}
    "14": {Seconds: "1209600"}
    "30": {Seconds: "2592000"}
    "90": {Seconds: "7776000"}

Conditions:
  InVpc: !And [!Not [!Equals [!Ref SubnetIds, ""]], !Not [!Equals [!Ref SecurityGroupIds, ""]]]
  HasDomain: !Not [!Equals [!Ref DomainName, ""]]
  HasZone: !And [!Condition HasDomain, !Not [!Equals [!Ref HostedZoneId, ""]]]
  HasAlarmTopic: !Not [!Equals [!Ref AlarmTopicArn, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [!Ref Architecture]
    MemorySize: !Ref MemorySize
    LoggingConfig: {LogGroup: !Ref Logs}
    VpcConfig: !If
      - InVpc
      - SubnetIds: !Split [",", !Ref SubnetIds]
        SecurityGroupIds: !Split [",", !Ref SecurityGroupIds]
      - !Ref AWS::NoValue
    Environment:
      Variables:
        RECORDS_TABLE: !Ref Records
        BLOBS_BUCKET: !Ref Blobs
        SECRETS_PREFIX: !Sub ${AWS::StackName}/secrets/
        MONITOR_FUNCTION: !Sub ${AWS::StackName}-monitor
        FILES_TTL: !FindInMap [Days, !Ref FileRetentionDays, Seconds]
        AWS_LAMBDA_HTTP_IGNORE_STAGE_IN_PATH: "true"

Resources:
  # Functions. A function streams all of its replies or none, so RESPONSE_MODE must agree with each of its routes.
  # Only streamed routes may run for more than 29 s. Methods are spelled out because emulators drop ANY.

  OpenSessionFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: target/lambda/open_session/bootstrap.zip
      Timeout: 900
      Environment:
        Variables:
          RESPONSE_MODE: stream
          SETTINGS_SECRETS: !Sub ${AWS::StackName}/stack,${Settings},${CallerToken},${LinkKey}
      Policies: [!Ref ReadRecords, !Ref UseStores, !Ref BasePolicy, !Ref ReadCallerToken, !Ref InvokeMonitor]
      Events:
        Post: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /browser, ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}

  EndBrowserFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: target/lambda/end_browser/bootstrap.zip
      Timeout: 60
      Environment:
        Variables:
          RESPONSE_MODE: buffer
          SETTINGS_SECRETS: !Sub ${AWS::StackName}/stack,${Settings},${CallerToken},${LinkKey}
      Policies: [!Ref ReadRecords, !Ref UseStores, !Ref BasePolicy, !Ref ReadCallerToken]
      Events:
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: /browser}}

  McpFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: target/lambda/mcp/bootstrap.zip
      Timeout: 900
      Environment:
        Variables:
          RESPONSE_MODE: stream
          SETTINGS_SECRETS: !Sub ${AWS::StackName}/stack,${Settings},${CallerToken},${LinkKey}
      Policies: [!Ref ReadRecords, !Ref UseStores, !Ref BasePolicy, !Ref ReadCallerToken, !Ref InvokeMonitor, !Ref ReadSecrets]
      Events:
        Post: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /mcp, ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        # MCP clients try both of these and expect a 405, which only the function gives.
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /mcp, ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: /mcp, ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}

  ActionsFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: target/lambda/actions/bootstrap.zip
      Timeout: 900
      Environment:
        Variables:
          RESPONSE_MODE: stream
          SETTINGS_SECRETS: !Sub ${AWS::StackName}/stack,${Settings},${CallerToken},${LinkKey}
      Policies: [!Ref ReadRecords, !Ref UseStores, !Ref BasePolicy, !Ref ReadCallerToken, !Ref InvokeMonitor, !Ref ReadSecrets]
      Events:
        GetBrowser: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /browser, ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        GetUnderBrowser: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/browser/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        PostUnderBrowser: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/browser/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Head: {Type: Api, Properties: {RestApiId: !Ref Api, Method: HEAD, Path: "/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Post: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Put: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}

  AdminRowFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: target/lambda/admin_row/bootstrap.zip
      Timeout: 29
      Environment:
        Variables:
          RESPONSE_MODE: buffer
          SETTINGS_SECRETS: !Sub ${AWS::StackName}/stack,${Settings},${AdminToken},${LinkKey}
      Policies: [!Ref ReadRecords, !Ref BasePolicy, !Ref ReadAdminToken]
      Events:
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /admin/workspaces}}
        One: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/admin/workspaces/{key}"}}

  AdminFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: target/lambda/admin/bootstrap.zip
      Timeout: 900
      Environment:
        Variables:
          RESPONSE_MODE: stream
          SETTINGS_SECRETS: !Sub ${AWS::StackName}/stack,${Settings},${AdminToken},${LinkKey}
      Policies: [!Ref ReadRecords, !Ref UseStores, !Ref BasePolicy, !Ref ReadAdminToken, !Ref ReadSecrets]
      Events:
        DeleteWorkspace: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/admin/workspaces/{key}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        GetInWorkspace: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/admin/workspaces/{key}/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        PostInWorkspace: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/admin/workspaces/{key}/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        PutInWorkspace: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/admin/workspaces/{key}/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        DeleteInWorkspace: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/admin/workspaces/{key}/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/admin/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Post: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/admin/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Put: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/admin/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/admin/{proxy+}", ResponseTransferMode: RESPONSE_STREAM, TimeoutInMillis: 900000}}

  ReapFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: target/lambda/reap/bootstrap.zip
      Timeout: 180
      Environment:
        Variables:
          SETTINGS_SECRETS: !Sub ${StackSettings},${Settings},${LinkKey}
      Policies: [!Ref ReadRecords, !Ref UseStores, !Ref BasePolicy, !Ref InvokeMonitor]
      # The next minute's sweep is the retry.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        EveryMinute: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}

  MonitorFunction:
    Type: AWS::Serverless::Function
    Properties:
      # It invokes its own successor, so it is known by name, and Lambda must not take that for a runaway loop.
      FunctionName: !Sub ${AWS::StackName}-monitor
      RecursiveLoop: Allow
      CodeUri: target/lambda/monitor/bootstrap.zip
      Timeout: 900
      # It mostly waits, and is billed for all of that time.
      MemorySize: 256
      Environment:
        Variables:
          SETTINGS_SECRETS: !Sub ${StackSettings},${Settings},${LinkKey}
      Policies: [!Ref ReadRecords, !Ref UseStores, !Ref BasePolicy, !Ref InvokeMonitor]
      # The reaper restarts one that has died.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}

  # The API

  Api:
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: v1
      # Without this SAM also creates an unthrottled stage named "Stage".
      OpenApiVersion: 3.0.1
      # An edge-optimized API cuts a stream that is idle for 30 s. A Regional one allows five minutes.
      EndpointConfiguration: {Type: REGIONAL}
      MethodSettings:
        - HttpMethod: "*"
          ResourcePath: /*
          ThrottlingRateLimit: !Ref RequestsPerSecond
          ThrottlingBurstLimit: !Ref RequestBurst
      # API Gateway's own refusals, in the shape of ours.
      GatewayResponses:
        MISSING_AUTHENTICATION_TOKEN: # Its name for a missing route.
          StatusCode: "404"
          ResponseTemplates:
            application/json: '{"error": "no such route; /openapi.json lists the routes", "code": "not_found"}'
        REQUEST_TOO_LARGE:
          ResponseTemplates:
            application/json: '{"error": "the request is too large", "code": "too_large"}'
        THROTTLED:
          ResponseTemplates:
            application/json: '{"error": "too many requests, so this one did not run: retry shortly", "code": "throttled"}'
        DEFAULT_5XX:
          StatusCode: "503"
          ResponseTemplates:
            application/json: '{"error": "the function could not start, or stopped before it answered: look at the page before you repeat the call", "code": "outcome_unknown"}'

  ApiDomain:
    Type: AWS::ApiGateway::DomainName
    Condition: HasDomain
    Properties:
      DomainName: !Ref DomainName
      RegionalCertificateArn: !Ref CertificateArn
      EndpointConfiguration: {Types: [REGIONAL]}
      SecurityPolicy: TLS_1_2

  ApiDomainMapping:
    Type: AWS::ApiGateway::BasePathMapping
    Condition: HasDomain
    Properties: {DomainName: !Ref ApiDomain, RestApiId: !Ref Api, Stage: !Ref Api.Stage}

  ApiDomainRecord:
    Type: AWS::Route53::RecordSet
    Condition: HasZone
    Properties:
      HostedZoneId: !Ref HostedZoneId
      Name: !Ref DomainName
      Type: A
      AliasTarget: {DNSName: !GetAtt ApiDomain.RegionalDomainName, HostedZoneId: !GetAtt ApiDomain.RegionalHostedZoneId}

  # State. It outlives the stack.

  Records:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: shelf, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        # Sparse and keys only, so a write costs nothing here unless it moves the item to another shelf.
        - IndexName: shelves
          KeySchema:
            - {AttributeName: shelf, KeyType: HASH}
            - {AttributeName: pk, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Blobs:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      # Site data, under private/, lasts as long as its workspace is used, which no rule can tell. The reaper removes it.
      LifecycleConfiguration:
        Rules:
          - {Id: files, Status: Enabled, Prefix: files/, ExpirationInDays: !Ref FileRetentionDays}
          - {Id: inbox, Status: Enabled, Prefix: inbox/, ExpirationInDays: !Ref FileRetentionDays}
          - {Id: unfinished-uploads, Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}}
      # The admin site's viewer follows links to this bucket. The signature is the only credential.
      CorsConfiguration:
        CorsRules:
          - {AllowedMethods: [GET, HEAD], AllowedOrigins: ["*"], AllowedHeaders: [Range]}

  BlobsPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Blobs
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Blobs.Arn, !Sub "${Blobs.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  # Settings. Each secret is a JSON object keyed by environment variable names. In SETTINGS_SECRETS a later one wins.

  StackSettings:
    Type: AWS::SecretsManager::Secret
    Properties:
      # This secret depends on the API, which depends on the functions, so they know it by name.
      Name: !Sub ${AWS::StackName}/stack
      Description: Addresses that each deploy writes. Put your own settings in the Settings secret.
      SecretString: !Sub
        - '{"GRID_URL": "${GridUrl}", "PUBLIC_URL": "${PublicUrl}", "ALLOWED_HOSTS": "${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix},${Site.DomainName}"}'
        - PublicUrl: !If [HasDomain, !Sub "https://${DomainName}", !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/v1"]

  Settings:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Your own settings, such as SESSION_IDLE_TIMEOUT. A deploy leaves them alone.
      SecretString: "{}"

  CallerToken:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The bearer token for agents.
      GenerateSecretString: {SecretStringTemplate: "{}", GenerateStringKey: AUTH_TOKEN, PasswordLength: 48, ExcludePunctuation: true}

  AdminToken:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The bearer token for operators.
      GenerateSecretString: {SecretStringTemplate: "{}", GenerateStringKey: ADMIN_TOKEN, PasswordLength: 48, ExcludePunctuation: true}

  LinkKey:
    Type: AWS::SecretsManager::Secret
    # Some retained records cannot be read without it.
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: The key that signs links and seals the record of typed secrets.
      GenerateSecretString: {SecretStringTemplate: "{}", GenerateStringKey: LINK_KEY, PasswordLength: 48, ExcludePunctuation: true}

  # Permissions. SAM gives each function a role of its own, with the policies that the function lists.

  ReadRecords:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
            Resource: [!GetAtt Records.Arn, !Sub "${Records.Arn}/index/shelves"]

  UseStores:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [dynamodb:UpdateItem, dynamodb:DeleteItem], Resource: !GetAtt Records.Arn}
          # Without ListBucket, S3 answers 403 for a missing object.
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Blobs.Arn}
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject, s3:DeleteObject], Resource: !Sub "${Blobs.Arn}/*"}

  BasePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource:
              - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/stack-??????
              - !GetAtt Settings.Id
              - !GetAtt LinkKey.Id
          # SAM lets every role manage network interfaces, for Lambda's use in a VPC. The function's own code may not.
          - Effect: Deny
            Action: ec2:*
            Resource: "*"
            Condition: {ArnLike: {lambda:SourceFunctionArn: !Sub "arn:${AWS::Partition}:lambda:*:*:function:*"}}

  InvokeMonitor:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-monitor

  # The secrets that agents type. Other functions scrub them without it, from the workspace's own sealed record.
  ReadSecrets:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/secrets/*
          # It gives names and no values, and IAM cannot limit it to some of them.
          - {Effect: Allow, Action: secretsmanager:ListSecrets, Resource: "*"}

  ReadCallerToken:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !GetAtt CallerToken.Id}]

  ReadAdminToken:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !GetAtt AdminToken.Id}]

  # The admin site

  SiteFiles:
    Type: AWS::S3::Bucket
    # CloudFormation cannot delete a bucket that holds files.
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  SiteFilesPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref SiteFiles
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: cloudfront.amazonaws.com}
            Action: s3:GetObject
            Resource: !Sub ${SiteFiles.Arn}/*
            Condition:
              StringEquals:
                AWS:SourceArn: !Sub arn:${AWS::Partition}:cloudfront::${AWS::AccountId}:distribution/${Site}

  SiteAccess:
    Type: AWS::CloudFront::OriginAccessControl
    Properties:
      OriginAccessControlConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}
        OriginAccessControlOriginType: s3
        SigningBehavior: always
        SigningProtocol: sigv4

  SiteHeaders:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Properties:
      ResponseHeadersPolicyConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}
        SecurityHeadersConfig:
          ContentSecurityPolicy:
            Override: true
            # A file's link redirects to the bucket.
            ContentSecurityPolicy: !Sub >-
              default-src 'none'; script-src 'self'; style-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';
              require-trusted-types-for 'script'; trusted-types svelte-trusted-html;
              connect-src 'self' https://${Blobs.RegionalDomainName};
              img-src 'self' data: https://${Blobs.RegionalDomainName};
              media-src 'self' https://${Blobs.RegionalDomainName}
          ContentTypeOptions: {Override: true}
          ReferrerPolicy: {Override: true, ReferrerPolicy: no-referrer}
          StrictTransportSecurity: {Override: true, AccessControlMaxAgeSec: 31536000}

  Site:
    Type: AWS::CloudFront::Distribution
    Properties:
      DistributionConfig:
        Enabled: true
        HttpVersion: http2and3
        DefaultRootObject: index.html
        Origins:
          - Id: files
            DomainName: !GetAtt SiteFiles.RegionalDomainName
            OriginAccessControlId: !GetAtt SiteAccess.Id
            S3OriginConfig: {OriginAccessIdentity: ""}
          - Id: api
            DomainName: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
            OriginPath: /v1
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2], OriginReadTimeout: 60}
        DefaultCacheBehavior:
          TargetOriginId: files
          ViewerProtocolPolicy: redirect-to-https
          Compress: true
          CachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6 # AWS's CachingOptimized
          ResponseHeadersPolicyId: !Ref SiteHeaders
        CacheBehaviors:
          - PathPattern: /admin/*
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad # AWS's CachingDisabled
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac # AWS's AllViewerExceptHostHeader
            ResponseHeadersPolicyId: !Ref SiteHeaders
          # The site's OpenID Connect sign-in.
          - PathPattern: /.well-known/gridwright-admin
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad # AWS's CachingDisabled
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac # AWS's AllViewerExceptHostHeader
            ResponseHeadersPolicyId: !Ref SiteHeaders
          - PathPattern: /links/*
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad # AWS's CachingDisabled
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac # AWS's AllViewerExceptHostHeader

  # Logs and alarms

  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  ApiFailing:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Over 5% of requests got a 5xx. Check the Grid, then the functions' logs.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      Statistic: Average
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.05
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]

  ReaperFailing:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The reaper failed or did not run for three minutes. The Grid's own timeout will take idle browsers.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref ReapFunction}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: breaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]

  McpThrottled:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda refused MCP calls. Raise the account's concurrency quota.
      Namespace: AWS/Lambda
      MetricName: Throttles
      Dimensions: [{Name: FunctionName, Value: !Ref McpFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]

  RecordsThrottled:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: DynamoDB throttled writes to the table.
      Namespace: AWS/DynamoDB
      MetricName: WriteThrottleEvents
      Dimensions: [{Name: TableName, Value: !Ref Records}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], []]

Outputs:
  ApiUrl:
    Description: The base of the HTTP routes. MCP is at /mcp under it.
    Value: !If [HasDomain, !Sub "https://${DomainName}", !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/v1"]
  DomainTarget:
    Description: Point DomainName at this with a CNAME, unless HostedZoneId is set.
    Condition: HasDomain
    Value: !GetAtt ApiDomain.RegionalDomainName
  SiteUrl: {Value: !Sub "https://${Site.DomainName}"}
  SiteBucket: {Value: !Ref SiteFiles}
  RecordsTable: {Value: !Ref Records}
  BlobsBucket: {Value: !Ref Blobs}
  CallerTokenSecret: {Value: !Ref CallerToken}
  AdminTokenSecret: {Value: !Ref AdminToken}
  SettingsSecret: {Value: !Ref Settings}
  LogGroup: {Value: !Ref Logs}
