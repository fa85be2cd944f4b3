// The types of `reader.destinations`.
import type { Delivery } from "../../model/destination.js";

export type {
  AddedDestination,
  Delivery,
  Destination,
  DestinationChanges,
  DestinationKind,
  NewDestination,
} from "../../model/destination.js";

/** A destination's name, in any case, or its id. */
export type DestinationRef = string | number;

export interface DeliveryFilter {
  destination?: DestinationRef;
  status?: Delivery["status"];
  /** 50 unless given. */
  limit?: number;
}
