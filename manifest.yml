# At api.slack.com/apps choose "Create New App", then "From a manifest", and paste this file.
# Under "Basic Information", add an app-level token with connections:write: that is slack.appToken.
_metadata:
  major_version: 1
display_information:
  name: Rowcall
  description: Tells you whether each window's data really arrived, and repairs what is missing.
  background_color: "#12403c"
features:
  bot_user:
    display_name: Rowcall
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: false
  slash_commands:
    - command: /pipeline # If another app has this name, change it here and in slack.command.
      description: See, rerun and backfill data pipelines
      usage_hint: status | rerun | backfill | run | cancel | help
      should_escape: false
oauth_config:
  scopes:
    bot:
      - commands # Receive /pipeline.
      - chat:write # Post and edit alerts in channels the bot was invited to.
      - channels:history # After an unclear send, look for the message before sending it again.
      - groups:history # The same in private channels.
      - channels:read # Turn a #name into an ID, and check that the bot is a member.
      - groups:read # The same for private channels.
      - users:read # Recognise guests and people from other organisations, who may do nothing.
      - usergroups:read # Find the members of a user group listed under operators.
      # - chat:write.customize # Only to post under another username or iconEmoji.
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_home_opened
  org_deploy_enabled: false
  token_rotation_enabled: false
