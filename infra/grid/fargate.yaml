AWSTemplateFormatVersion: "2010-09-09"
Description: A private Selenium Grid on Fargate, for gridwright.

Parameters:
  VpcId: {Type: AWS::EC2::VPC::Id}
  SubnetIds:
    Description: Private subnets with a route to a NAT gateway, for pulling images and loading sites.
    Type: List<AWS::EC2::Subnet::Id>
  SeleniumVersion: {Type: String, Default: 4.48.0}
  ChromeNodes: {Type: Number, Default: 2, Description: Each node runs one browser at a time.}
  FirefoxNodes: {Type: Number, Default: 1}

Mappings:
  Node:
    Start:
      # A Fargate task also has a link-local address, which a node may register with unless it is told its own.
      Command: export SE_NODE_HOST="$(hostname -i | cut -d' ' -f1)" && exec /opt/bin/entry_point.sh

Resources:
  Cluster: {Type: AWS::ECS::Cluster}

  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: 14}

  Password:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The hub's basic-auth password, for the user gridwright.
      GenerateSecretString: {PasswordLength: 40, ExcludePunctuation: true}

  VncPassword:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The live view needs nodes that report VNC. Nothing connects to it, but a page could, on localhost.
      GenerateSecretString: {PasswordLength: 8, ExcludePunctuation: true}

  # ECS uses this role to start a task. No task has a role of its own, so a page finds no credentials to borrow.
  StartRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: ecs-tasks.amazonaws.com}}]
      Policies:
        - PolicyName: start
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: [!Ref Password, !Ref VncPassword]}

  # The network. Basic auth does not guard a session's BiDi socket, so only members of Clients reach the hub's port.
  # A node, and so a page, reaches neither that port nor another node.

  Clients:
    Type: AWS::EC2::SecurityGroup
    Properties: {VpcId: !Ref VpcId, GroupDescription: May use the Grid}

  HubGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      VpcId: !Ref VpcId
      GroupDescription: The Grid hub
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 4444, ToPort: 4444, SourceSecurityGroupId: !Ref Clients}
        - {IpProtocol: tcp, FromPort: 4442, ToPort: 4443, SourceSecurityGroupId: !Ref NodeGroup, Description: The event bus}

  NodeGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      VpcId: !Ref VpcId
      GroupDescription: The Grid nodes
      SecurityGroupEgress:
        - {IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 0.0.0.0/0}
        - {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}

  HubToNodes:
    Type: AWS::EC2::SecurityGroupIngress
    Properties: {GroupId: !Ref NodeGroup, IpProtocol: tcp, FromPort: 5555, ToPort: 5555, SourceSecurityGroupId: !Ref HubGroup}

  NodesToEventBus:
    Type: AWS::EC2::SecurityGroupEgress
    Properties: {GroupId: !Ref NodeGroup, IpProtocol: tcp, FromPort: 4442, ToPort: 4443, DestinationSecurityGroupId: !Ref HubGroup}

  Names:
    Type: AWS::ServiceDiscovery::PrivateDnsNamespace
    Properties: {Name: !Sub "${AWS::StackName}.internal", Vpc: !Ref VpcId}

  HubName:
    Type: AWS::ServiceDiscovery::Service
    Properties:
      Name: hub
      NamespaceId: !Ref Names
      DnsConfig: {DnsRecords: [{Type: A, TTL: 10}]}

  # The hub

  HubTask:
    Type: AWS::ECS::TaskDefinition
    Properties:
      RequiresCompatibilities: [FARGATE]
      NetworkMode: awsvpc
      Cpu: "1024"
      Memory: "2048"
      ExecutionRoleArn: !GetAtt StartRole.Arn
      ContainerDefinitions:
        - Name: hub
          Image: !Sub selenium/hub:${SeleniumVersion}
          Environment:
            - {Name: SE_ROUTER_USERNAME, Value: gridwright}
            - {Name: SE_ENABLE_TRACING, Value: "false"}
            - {Name: SE_SESSION_RETRY_INTERVAL, Value: "1"}
          Secrets: [{Name: SE_ROUTER_PASSWORD, ValueFrom: !Ref Password}]
          LogConfiguration:
            LogDriver: awslogs
            Options: {awslogs-group: !Ref Logs, awslogs-region: !Ref AWS::Region, awslogs-stream-prefix: grid}

  Hub:
    Type: AWS::ECS::Service
    Properties:
      Cluster: !Ref Cluster
      LaunchType: FARGATE
      TaskDefinition: !Ref HubTask
      DesiredCount: 1
      # A hub keeps its sessions in memory, so two must never share the name.
      DeploymentConfiguration: {MinimumHealthyPercent: 0, MaximumPercent: 100}
      AvailabilityZoneRebalancing: DISABLED
      ServiceRegistries: [{RegistryArn: !GetAtt HubName.Arn}]
      NetworkConfiguration:
        AwsvpcConfiguration: {AssignPublicIp: DISABLED, Subnets: !Ref SubnetIds, SecurityGroups: [!Ref HubGroup]}

  # The nodes

  ChromeTask:
    Type: AWS::ECS::TaskDefinition
    Properties:
      RequiresCompatibilities: [FARGATE]
      NetworkMode: awsvpc
      Cpu: "1024"
      Memory: "3072"
      ExecutionRoleArn: !GetAtt StartRole.Arn
      ContainerDefinitions:
        - Name: chrome
          Image: !Sub selenium/node-chrome:${SeleniumVersion}
          Command: [bash, -c, !FindInMap [Node, Start, Command]]
          Environment:
            - {Name: SE_EVENT_BUS_HOST, Value: !Sub "hub.${AWS::StackName}.internal"}
            - {Name: SE_NODE_ENABLE_MANAGED_DOWNLOADS, Value: "true"}
            - {Name: SE_NODE_MAX_SESSIONS, Value: "1"}
            - {Name: SE_ENABLE_TRACING, Value: "false"}
            - {Name: SE_VNC_VIEW_ONLY, Value: "true"}
          Secrets: [{Name: SE_VNC_PASSWORD, ValueFrom: !Ref VncPassword}]
          LogConfiguration:
            LogDriver: awslogs
            Options: {awslogs-group: !Ref Logs, awslogs-region: !Ref AWS::Region, awslogs-stream-prefix: grid}

  Chrome:
    Type: AWS::ECS::Service
    DependsOn: [Hub, HubToNodes, NodesToEventBus]
    Properties:
      Cluster: !Ref Cluster
      LaunchType: FARGATE
      TaskDefinition: !Ref ChromeTask
      DesiredCount: !Ref ChromeNodes
      # Rebalancing would stop a node that has a browser open.
      AvailabilityZoneRebalancing: DISABLED
      NetworkConfiguration:
        AwsvpcConfiguration: {AssignPublicIp: DISABLED, Subnets: !Ref SubnetIds, SecurityGroups: [!Ref NodeGroup]}

  FirefoxTask:
    Type: AWS::ECS::TaskDefinition
    Properties:
      RequiresCompatibilities: [FARGATE]
      NetworkMode: awsvpc
      Cpu: "1024"
      Memory: "3072"
      ExecutionRoleArn: !GetAtt StartRole.Arn
      ContainerDefinitions:
        - Name: firefox
          Image: !Sub selenium/node-firefox:${SeleniumVersion}
          Command: [bash, -c, !FindInMap [Node, Start, Command]]
          Environment:
            - {Name: SE_EVENT_BUS_HOST, Value: !Sub "hub.${AWS::StackName}.internal"}
            - {Name: SE_NODE_ENABLE_MANAGED_DOWNLOADS, Value: "true"}
            - {Name: SE_NODE_MAX_SESSIONS, Value: "1"}
            - {Name: SE_ENABLE_TRACING, Value: "false"}
            - {Name: SE_VNC_VIEW_ONLY, Value: "true"}
          Secrets: [{Name: SE_VNC_PASSWORD, ValueFrom: !Ref VncPassword}]
          LogConfiguration:
            LogDriver: awslogs
            Options: {awslogs-group: !Ref Logs, awslogs-region: !Ref AWS::Region, awslogs-stream-prefix: grid}

  Firefox:
    Type: AWS::ECS::Service
    DependsOn: [Hub, HubToNodes, NodesToEventBus]
    Properties:
      Cluster: !Ref Cluster
      LaunchType: FARGATE
      TaskDefinition: !Ref FirefoxTask
      DesiredCount: !Ref FirefoxNodes
      # Rebalancing would stop a node that has a browser open.
      AvailabilityZoneRebalancing: DISABLED
      NetworkConfiguration:
        AwsvpcConfiguration: {AssignPublicIp: DISABLED, Subnets: !Ref SubnetIds, SecurityGroups: [!Ref NodeGroup]}

Outputs:
  HubAddress:
    Description: GRID_URL is http://gridwright:<the password>@<this>.
    Value: !Sub hub.${AWS::StackName}.internal:4444
  PasswordSecret: {Value: !Ref Password}
  ClientSecurityGroup:
    Description: Pass this to gridwright's stack as SecurityGroupIds.
    Value: !Ref Clients
