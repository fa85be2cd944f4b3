/** The addresses that the app answers itself. Others, such as published feeds and /reconnect, go to the server. */
export const APP_PATH =
  /^\/(unread|starred|all|search|feed|folder|notices|add|subscriptions|bandwidth|rules|tag|destinations|save|published|settings|setup)?([/?]|$)/;
