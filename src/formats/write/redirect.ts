import { webAddress } from "./values.js";
import { XmlWriter } from "./xml.js";

/**
 * An XML-level redirect: a document to serve in a feed's place where HTTP's status cannot be set.
 * Without a location it says that the feed is gone.
 */
export function writeRedirect(location?: string): string {
  const xml = new XmlWriter();
  if (location == null) xml.empty("newLocation");
  else xml.text("newLocation", webAddress(location, "A feed's new location"));
  return xml.finish("redirect").text;
}
