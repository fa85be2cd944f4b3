// The package's entry point takes three times as long to load, and replaces the dispatcher of the host's `fetch`.
declare module "undici/lib/dispatcher/client.js" {
  export { Client as default } from "undici";
}
