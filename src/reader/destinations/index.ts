// The methods of `reader.destinations`.
import { deliveries, retry, send, test } from "./deliveries.js";
import { add, edit, get, list, remove } from "./manage.js";

/** The methods of `reader.destinations`. A destination is given by its name or its id. */
export const destinations = {
  /** Oldest first, without their URLs and other secrets. */
  list,
  get,
  /** The result's `secret` signs a webhook's requests, and is not given again. */
  add,
  /** With a new address or sign-in, pending deliveries are due at once. A new origin gets none of the old one's secrets. */
  edit,
  /** With its deliveries, pending ones too. Rules stop sending there, and keep their other actions. */
  remove,
  /** Sends one entry, and gives its delivery after the first attempt. If that failed, `refresh` and `work` try again. */
  send,
  /** Sends a made-up entry, once. If it arrives, pending deliveries are due at once. */
  test,
  /** Those of the last 30 days, newest first. */
  deliveries,
  /** Makes pending and failed deliveries due at once, and gives their number. */
  retry,
};
