lockfileVersion: '9.0'

settings:
  autoInstallPeers: true
  excludeLinksFromLockfile: false

importers:

  .:
    dependencies:
      '@deepseek-ai/node-addon-system-linux-x64':
        specifier: 0.1.2
        version: 0.1.2

packages:

  '@deepseek-ai/node-addon-system-linux-x64@0.1.2':
    resolution: {integrity: sha512-S2aPVHvYCpNCppCFyNlooMYuTB7ucK5lvD9oXQQ42v5Z2s5AoaiCdjz9r2l+ED2rI5oS1x0cUZmKjJH2dxV0pg==}
    engines: {node: '>=20'}
    cpu: [x64]
    os: [linux]

snapshots:

  '@deepseek-ai/node-addon-system-linux-x64@0.1.2': {}
