// The web app's own addresses, for the app, its offline worker and the server.

/** Others, such as published feeds and /reconnect, go to the server. */
export const APP_PATH =
  /^\/(unread|starred|all|search|feed|folder|notices|add|subscriptions|bandwidth|rules|tag|destinations|save|published|settings|setup)?([/?]|$)/;
