// The interactive API reference. Signed in, its requests go as the visitor's.
SwaggerUIBundle({
  url: "/api/v1/openapi.json",
  dom_id: "#reference",
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  requestInterceptor(request) {
    request.headers["X-CSRF-Token"] = document.querySelector('meta[name="csrf"]').content;
    return request;
  },
});
