// Loaded before the conformance suite, which cannot be given a credential: adds WEIR_KEY to each request.

import { subscribe } from "node:diagnostics_channel";

const credential = ["Authorization", `Bearer ${process.env.WEIR_KEY}`];

subscribe("undici:request:create", ({ request }) => request.addHeader(...credential));
subscribe("http.client.request.created", ({ request }) => request.setHeader(...credential));
