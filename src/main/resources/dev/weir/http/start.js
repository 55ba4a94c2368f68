"use strict";

// The document lists only what its reader may use, so it is read again whenever the reader changes.
const page = document.getElementById("api");
const reread = () => setTimeout(() => ui.specActions.download(page.dataset.document));
const thenReread = (action) => (payload) => {
  reread();
  return action(payload);
};

const ui = SwaggerUIBundle({
  domNode: page,
  url: page.dataset.document,
  validatorUrl: null,
  plugins: [() => ({ statePlugins: { auth: { wrapActions: { authorize: thenReread, logout: thenReread } } } })],
  requestInterceptor(request) {
    if (request.loadSpec && page.dataset.started) {
      const { apiKey, bearer } = ui.authSelectors.authorized().toJS();
      request.headers["x-api-key"] = (apiKey ?? bearer)?.value ?? "";
    }
    return request;
  },
  responseInterceptor(response) {
    if (response.ok && /\/auth\/log(in|out)$/.test(response.url)) {
      reread();
    }
    return response;
  },
  onComplete() {
    page.dataset.started = "true";
  },
});
