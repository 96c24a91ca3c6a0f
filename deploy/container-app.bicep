// Rowcall on Azure Container Apps, in Socket Mode, with its state in Postgres and a managed identity.

param name string = 'rowcall'
param location string = resourceGroup().location

@description('The resource ID of a Container Apps environment.')
param environmentId string

@description('An image built from deploy/Dockerfile, such as myregistry.azurecr.io/rowcall:0.1.0.')
param image string

@description('A user-assigned identity in this resource group that has AcrPull on the registry.')
param identityName string

@description('The text of rowcall.yml. It sets http.host to 0.0.0.0, and reads STATE_URL, SLACK_BOT_TOKEN and SLACK_APP_TOKEN.')
@secure()
param config string

@description('The postgres:// URL of the state.')
@secure()
param stateUrl string

@secure()
param slackBotToken string

@secure()
param slackAppToken string

@minValue(1)
@maxValue(2)
param replicas int = 2

@description('A changed secret restarts nothing by itself, so each deployment makes a revision.')
param deployedAt string = utcNow()

resource identity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' existing = {
  name: identityName
}

resource app 'Microsoft.App/containerApps@2024-03-01' = {
  name: name
  location: location
  identity: {
    type: 'UserAssigned'
    userAssignedIdentities: {
      '${identity.id}': {}
    }
  }
  properties: {
    environmentId: environmentId
    configuration: {
      activeRevisionsMode: 'Single'
      registries: [
        { server: split(image, '/')[0], identity: identity.id }
      ]
      secrets: [
        { name: 'config', value: config }
        { name: 'state-url', value: stateUrl }
        { name: 'slack-bot-token', value: slackBotToken }
        { name: 'slack-app-token', value: slackAppToken }
      ]
    }
    template: {
      revisionSuffix: 'r${uniqueString(deployedAt)}'
      terminationGracePeriodSeconds: 40
      scale: { minReplicas: replicas, maxReplicas: replicas }
      volumes: [
        {
          name: 'config'
          storageType: 'Secret'
          secrets: [
            { secretRef: 'config', path: 'rowcall.yml' }
          ]
        }
      ]
      containers: [
        {
          name: 'rowcall'
          image: image
          args: ['serve', '--config', '/etc/rowcall/rowcall.yml']
          resources: { cpu: json('1.0'), memory: '2Gi' }
          volumeMounts: [
            { volumeName: 'config', mountPath: '/etc/rowcall' }
          ]
          env: [
            { name: 'AZURE_CLIENT_ID', value: identity.properties.clientId }
            { name: 'STATE_URL', secretRef: 'state-url' }
            { name: 'SLACK_BOT_TOKEN', secretRef: 'slack-bot-token' }
            { name: 'SLACK_APP_TOKEN', secretRef: 'slack-app-token' }
          ]
          // Not /healthz: it also fails while Slack or Azure is down, which no restart mends.
          probes: [
            // Without it, a revision whose configuration is wrong could replace one that works.
            {
              type: 'Startup'
              httpGet: { path: '/metrics', port: 3000 }
              periodSeconds: 15
              timeoutSeconds: 10
              failureThreshold: 10
            }
            {
              type: 'Liveness'
              httpGet: { path: '/metrics', port: 3000 }
              periodSeconds: 30
              timeoutSeconds: 10
              failureThreshold: 4
            }
          ]
        }
      ]
    }
  }
}

@description('Give this principal its roles on the factory and the stores.')
output principalId string = identity.properties.principalId
